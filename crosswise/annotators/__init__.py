"""What is added to words, or drawn from them: tags, keywords, counts."""
