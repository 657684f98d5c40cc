import java.util.List;

public class Deck {
    // Your fields go here.

    public Deck(List<Card> cards) {
        // TODO: keep a copy of the cards.
    }

    public int size() {
        // TODO: count the cards.
        return 0;
    }

    public Card deal() {
        // TODO: remove the top card, and return it.
        return null;
    }

    public List<Integer> ranks() {
        // TODO: list the ranks, from the top.
        return null;
    }

    public double meanRank() {
        // TODO: find the mean of the ranks.
        return 0;
    }

    public void sort() {
        // TODO: order the cards by rank.
    }

    public void shuffle() {
        // TODO: put the cards in a random order.
    }
}
