// Package lines, a main class named Runner, methods added to PrizeCard, and ThreadLocalRandom.
package school.wheel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.ThreadLocalRandom;

public class GameWheel {
    private ArrayList<PrizeCard> prizeCards;
    private int currentPos;

    public GameWheel() {
        prizeCards = initGameWheel();
        prizeCards = scramble();
    }

    public ArrayList<PrizeCard> scramble() {
        ArrayList<PrizeCard> mixed = new ArrayList<>(prizeCards);
        for (int i = 0; i < mixed.size(); i++) {
            int other;
            do {
                other = ThreadLocalRandom.current().nextInt(i, mixed.size());
            } while (!mixed.get(other).getColor().equals(mixed.get(i).getColor()));
            Collections.swap(mixed, i, other);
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
