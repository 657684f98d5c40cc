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
        cards.sort((a, b) -> a.rank() - b.rank());
    }

    public void shuffle() {
        Collections.shuffle(cards);
    }
}
