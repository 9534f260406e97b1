"""Score sheets to print or to open in a spreadsheet."""
