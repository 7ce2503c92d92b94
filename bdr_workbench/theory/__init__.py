"""Densities, priors, loss, the rule and its risk: arrays in, arrays out.

Points are laid out point × feature. Whatever is computed for them is laid out class × point or
action × point, because NumPy reduces fastest over a short first axis.
"""
