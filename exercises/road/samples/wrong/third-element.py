# The prize goes in the third element, which is index 2.
allPrizes = [None] * 10
allPrizes[2] = Prize("Box", "money", 25)
