"""The working: a gain, step by step."""
