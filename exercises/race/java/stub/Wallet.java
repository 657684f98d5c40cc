/** The points that a player holds. */
public class Wallet {
    private long points;

    public Wallet() {
        // TODO: give the player their starting points
    }

    public long getPoints() {
        return points;
    }

    /** Settles a bet and returns true, or refuses it, changes nothing and returns false. */
    public boolean settle(long bet, boolean pickedWinner) {
        // TODO: refuse a bet that is not allowed, or else add or take points
        return false;
    }

    public boolean isGameOver() {
        // TODO: say whether the player has run out of points
        return false;
    }
}
