# The value is a string.
allPrizes = [None] * 10
allPrizes[3] = Prize("Box", "money", "25")
