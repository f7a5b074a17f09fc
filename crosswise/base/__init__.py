"""What every layer needs: errors, eras, array types, whole files and the cache."""
