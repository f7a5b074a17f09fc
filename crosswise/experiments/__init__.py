"""`crosswise experiments`: the paper's comparisons, rerun."""
