// Package lines, a main class named Runner, methods added to PrizeCard, and ThreadLocalRandom.
package school.wheel;

public class PrizeCard {
    private int id;
    private String color;
    private int prizeAmount;

    public PrizeCard() {
        this(0, "", 0);
    }

    public PrizeCard(int id, String color, int prizeAmount) {
        this.id = id;
        this.color = color;
        this.prizeAmount = prizeAmount;
    }

    public String getColor() {
        return color;
    }

    public boolean sameAs(PrizeCard other) {
        return id == other.id;
    }

    public int getID() {
        return id;
    }

    public int getPrizeAmount() {
        return prizeAmount;
    }

    @Override
    public String toString() {
        return "ID: " + id + ", Color: " + color + ", Prize Amount: $" + prizeAmount;
    }
}
