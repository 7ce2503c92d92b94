"""A workbench for the Bayes decision rule."""
