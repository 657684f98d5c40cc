// The untouched starter, left beside the real work.
import java.util.ArrayList;

/** A wheel of 40 prize cards. Write `scramble`; the rest is supplied. */
public class GameWheel {
    private ArrayList<PrizeCard> prizeCards;
    private int currentPos;

    /** Builds the wheel in id order, and then scrambles it. */
    public GameWheel() {
        prizeCards = initGameWheel();
        prizeCards = scramble();
        currentPos = 0;
    }

    /** The 40 cards in id order. */
    public ArrayList<PrizeCard> initGameWheel() {
        ArrayList<PrizeCard> cards = new ArrayList<>();
        for (int id = 1; id <= 40; id++) {
            if (id % 2 == 1) {
                cards.add(new PrizeCard(id, "red", id * 10));
            } else if (id % 10 == 0) {
                cards.add(new PrizeCard(id, "black", id * 200));
            } else {
                cards.add(new PrizeCard(id, "blue", id * 100));
            }
        }
        return cards;
    }

    public ArrayList<PrizeCard> getPrizeCards() {
        return prizeCards;
    }

    /** The same 40 cards in a new, random order, in which every place keeps its colour. */
    public ArrayList<PrizeCard> scramble() {
        // TODO: return the cards of prizeCards in a new order
        return prizeCards;
    }

    /** Moves the pointer on by 1 to 100 places, and gives the card there. */
    public PrizeCard spinWheel() {
        int power = (int) (Math.random() * 100) + 1;
        currentPos = (currentPos + power) % 40;
        return prizeCards.get(currentPos);
    }
}
