// Everything is static, the hands and totals too; forty swaps, drawn from a static Random.
import java.util.ArrayList;
import java.util.Random;

public class GameWheel {
    private static ArrayList<PrizeCard> prizeCards;
    private static int currentPos;
    private static final Random RANDOM = new Random();

    public GameWheel() {
        prizeCards = initGameWheel();
        scramble();
    }

    public static ArrayList<PrizeCard> scramble() {
        for (int swaps = 0; swaps < 40; ) {
            int a = RANDOM.nextInt(40);
            int b = RANDOM.nextInt(40);
            if (colour(a + 1) == colour(b + 1)) {
                prizeCards.set(a, prizeCards.set(b, prizeCards.get(a)));
                swaps++;
            }
        }
        return prizeCards;
    }

    private static int colour(int number) {
        return number % 2 == 1 ? 0 : number % 10 == 0 ? 1 : 2;
    }

    public static ArrayList<PrizeCard> initGameWheel() {
        ArrayList<PrizeCard> cards = new ArrayList<>();
        for (int id = 1; id <= 40; id++) {
            if (id % 2 == 1) cards.add(new PrizeCard(id, "red", id * 10));
            else if (id % 10 == 0) cards.add(new PrizeCard(id, "black", id * 200));
            else cards.add(new PrizeCard(id, "blue", id * 100));
        }
        return cards;
    }

    public static ArrayList<PrizeCard> getPrizeCards() {
        return prizeCards;
    }

    public static PrizeCard spinWheel() {
        currentPos = (currentPos + RANDOM.nextInt(100) + 1) % 40;
        return prizeCards.get(currentPos);
    }
}

class Main {
    static GameWheel wheel = new GameWheel();
    static ArrayList<PrizeCard> one = new ArrayList<>();
    static ArrayList<PrizeCard> two = new ArrayList<>();
    static int first, second;

    public static void main(String[] args) {
        fill(one);
        fill(two);
        for (int i = 0; i < 5; i++) {
            first += one.get(i).getPrizeAmount();
            second += two.get(i).getPrizeAmount();
        }
        System.out.println("Player 1 Total: $" + first);
        one.forEach(System.out::println);
        System.out.println("\nPlayer 2 Total: $" + second);
        two.forEach(System.out::println);
        if (first > second) System.out.println("Player 1 won by $" + (first - second) + "!");
        else if (second > first) System.out.println("Player 2 won by $" + (second - first) + "!");
        else System.out.println("It’s a tie!");
    }

    static void fill(ArrayList<PrizeCard> hand) {
        while (hand.size() < 5) {
            PrizeCard card = GameWheel.spinWheel();
            if (!hand.contains(card)) hand.add(card);
        }
    }
}
