import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class Deck {
    private final List<Card> cards;

    public Deck(List<Card> cards) {
        this.cards = new ArrayList<>(cards);
    }

    public int size() {
        return cards.size();
    }

    public Card deal() {
        if (cards.isEmpty()) {
            throw new IllegalStateException("the deck is empty");
        }
        return cards.remove(0);
    }

    public List<Integer> ranks() {
        return cards.stream().map(Card::rank).toList();
    }

    public double meanRank() {
        return cards.stream().mapToInt(Card::rank).average().orElse(0);
    }

    public void sort() {
        for (int next = 1; next < cards.size(); next++) {
            for (int at = next; at > 0 && cards.get(at - 1).rank() > cards.get(at).rank(); at--) {
                Collections.swap(cards, at - 1, at);
            }
        }
    }

    public void shuffle() {
        for (int i = cards.size() - 1; i > 0; i--) {
            Collections.swap(cards, i, (int) (Math.random() * i));
        }
    }
}
