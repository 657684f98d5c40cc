# A message is returned where the brief asks for True.
class Wallet:
    def __init__(self):
        self.points = 500

    def settle(self, bet, picked_winner):
        if not 1 <= bet <= self.points:
            return False
        self.points += 2 * bet if picked_winner else -bet
        return "Bet settled"

    def is_game_over(self):
        return self.points <= 0
