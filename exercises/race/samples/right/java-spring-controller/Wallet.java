// The sorts are private methods of a Spring controller, beside the Fibonacci and Wallet classes.
package com.example.race;

public class Wallet {
    private long points = 500;

    public long getPoints() {
        return points;
    }

    public boolean settle(long bet, boolean pickedWinner) {
        if (bet <= 0 || bet > points) return false;
        points += pickedWinner ? 2 * bet : -bet;
        return true;
    }

    public boolean isGameOver() {
        return points <= 0;
    }
}
