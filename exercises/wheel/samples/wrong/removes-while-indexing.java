// The loop counts up to the size of a list that it is shrinking, so half the cards are lost.
import java.util.ArrayList;

public class GameWheel {
    private ArrayList<PrizeCard> prizeCards;
    private int currentPos;

    public GameWheel() {
        prizeCards = initGameWheel();
        prizeCards = scramble();
    }

    public ArrayList<PrizeCard> scramble() {
        ArrayList<PrizeCard> mixed = new ArrayList<>();
        for (int i = 0; i < prizeCards.size(); i++) {
            ArrayList<Integer> fitting = new ArrayList<>();
            for (int j = 0; j < prizeCards.size(); j++) {
                if (colour(prizeCards.get(j).getID()) == colour(i + 1)) fitting.add(j);
            }
            int index = fitting.get((int) (Math.random() * fitting.size()));
            mixed.add(prizeCards.remove(index));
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
