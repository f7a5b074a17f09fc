from crosswise.cli import main

main()
