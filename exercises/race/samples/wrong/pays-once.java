// A right pick adds the bet only once.
class Wallet {
    private long points = 500;

    public long getPoints() {
        return points;
    }

    public boolean settle(long bet, boolean pickedWinner) {
        if (bet <= 0 || bet > points) return false;
        points += pickedWinner ? bet : -bet;
        return true;
    }

    public boolean isGameOver() {
        return points <= 0;
    }
}
