"""The frozen Project, and what follows from it.

Project ─ FitRequest → Fitted (dataset, densities, log densities)   slow; kept while it applies
        └ priors, loss, view → Analysis (decisions, scores)         quick; made on every edit
"""
