// A repeat is spun again only once.
import java.util.ArrayList;

public class Main {
    public static void main(String[] args) {
        GameWheel wheel = new GameWheel();
        int first = turn(1, wheel);
        int second = turn(2, wheel);
        if (first > second) System.out.println("Player 1 won by $" + (first - second) + "!");
        else if (second > first) System.out.println("Player 2 won by $" + (second - first) + "!");
        else System.out.println("It's a tie!");
    }

    private static int turn(int player, GameWheel wheel) {
        ArrayList<PrizeCard> hand = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            PrizeCard card = wheel.spinWheel();
            if (hand.contains(card)) card = wheel.spinWheel();
            hand.add(card);
        }
        int total = 0;
        for (PrizeCard card : hand) total += card.getPrizeAmount();
        System.out.println("Player " + player + " Total: $" + total);
        for (PrizeCard card : hand) System.out.println(card);
        System.out.println();
        return total;
    }
}
