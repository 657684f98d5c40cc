// The constructor calls scramble, but does not keep the list that it returns.
import java.util.ArrayList;

public class GameWheel {
    private ArrayList<PrizeCard> prizeCards;
    private int currentPos;

    public GameWheel() {
        prizeCards = initGameWheel();
        scramble();
    }

    public ArrayList<PrizeCard> scramble() {
        ArrayList<PrizeCard> red = new ArrayList<>();
        ArrayList<PrizeCard> blue = new ArrayList<>();
        ArrayList<PrizeCard> black = new ArrayList<>();
        for (PrizeCard card : prizeCards) {
            if (card.getID() % 2 == 1) red.add(card);
            else if (card.getID() % 10 == 0) black.add(card);
            else blue.add(card);
        }
        ArrayList<PrizeCard> mixed = new ArrayList<>();
        for (int place = 1; place <= 40; place++) {
            ArrayList<PrizeCard> pile = place % 2 == 1 ? red : place % 10 == 0 ? black : blue;
            mixed.add(pile.remove((int) (Math.random() * pile.size())));
        }
        return mixed;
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
