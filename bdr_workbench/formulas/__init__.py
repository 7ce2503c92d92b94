"""The rule's formulas as cards of plain data, with the current numbers and the code behind them."""
