# Public attributes with no getters for them, and the array is local to main().
class Prize:
    def __init__(self, name, type, value):
        self.name = name
        self.type = type
        self.value = value

    def getName(self):
        return self.name


class Character:
    def __init__(self, name):
        self.name = name
        self.money = 5
        self.experience = 0
        self.road_position = 0

    def updateValues(self, type, value):
        if type == "money":
            self.money += value
        elif type == "experience":
            self.experience += value


def main():
    allPrizes = [None] * 10
    box = Prize(name="Box", type="money", value=25)
    allPrizes[3] = box
    jamal = Character("Jamal")
    jamal.updateValues(box.type, box.value)
    print(jamal.name, "has", jamal.money)


if __name__ == "__main__":
    main()
