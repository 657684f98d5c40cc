# The type is compared with "Experience", which has a capital.
def updateValues(self, type, value):
    if type == "money":
        self.__money += value
    elif type == "Experience":
        self.__experience += value
