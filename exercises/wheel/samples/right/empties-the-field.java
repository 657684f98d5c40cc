// Scrambling empties the field; repeats are found by ==; each player has a wheel; all in one file.
import java.util.ArrayList;

class GameWheel {
    private ArrayList<PrizeCard> prizeCards;
    private int currentPos;

    public GameWheel() {
        prizeCards = initGameWheel();
        prizeCards = scramble();
    }

    public ArrayList<PrizeCard> scramble() {
        ArrayList<PrizeCard> mixed = new ArrayList<>();
        while (!prizeCards.isEmpty()) {
            int index = (int) (Math.random() * prizeCards.size());
            if (colour(prizeCards.get(index).getID()) == colour(mixed.size() + 1)) {
                mixed.add(prizeCards.remove(index));
            }
        }
        return mixed;
    }

    private static int colour(int number) {
        return number % 2 == 1 ? 0 : number % 10 == 0 ? 1 : 2;
    }

    public ArrayList<PrizeCard> initGameWheel() {
        ArrayList<PrizeCard> cards = new ArrayList<>();
        for (int id = 1; id <= 40; id++) {
            if (id % 2 == 1) cards.add(new PrizeCard(id, "red", id * 10));
            else if (id % 10 == 0) cards.add(new PrizeCard(id, "black", id * 200));
            else cards.add(new PrizeCard(id, "blue", id * 100));
        }
        return cards;
    }

    public ArrayList<PrizeCard> getPrizeCards() {
        return prizeCards;
    }

    public PrizeCard spinWheel() {
        currentPos = (currentPos + (int) (Math.random() * 100) + 1) % 40;
        return prizeCards.get(currentPos);
    }
}

class Main {
    public static void main(String[] args) {
        GameWheel[] wheels = {new GameWheel(), new GameWheel()};
        int[] totals = new int[2];
        for (int player = 0; player < 2; player++) {
            PrizeCard[] hand = new PrizeCard[5];
            for (int held = 0; held < 5; held++) {
                hand[held] = wheels[player].spinWheel();
                for (int i = 0; i < held; i++) {
                    if (hand[i] == hand[held]) {
                        held--;
                        break;
                    }
                }
            }
            for (PrizeCard card : hand) totals[player] += card.getPrizeAmount();
            System.out.printf("Player %d Total: $%d%n", player + 1, totals[player]);
            for (PrizeCard card : hand) System.out.println(card);
        }
        int first = totals[0], second = totals[1];
        if (first > second) System.out.println("Player 1 won by $" + (first - second) + "!");
        else if (second > first) System.out.println("Player 2 won by $" + (second - first) + "!");
        else System.out.println("Its a tie!");
    }
}
