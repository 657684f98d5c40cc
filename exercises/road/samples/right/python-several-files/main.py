# Each class has a file of its own, and main.py imports them.
import prize
from character import Character

SIZE = 10
allPrizes = [None for _ in range(SIZE)]
allPrizes[3] = prize.Prize("Box", "money", 25)

character1 = Character("Jamal")
character1.updateValues(allPrizes[3].getType(), allPrizes[3].getValue())
print(character1.getMoney())
