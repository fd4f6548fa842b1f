"""Files and DataFrames become tables, with notes on how they were read."""
