"""Each plot described as plain data. The screen and the exported file draw the same scene."""
