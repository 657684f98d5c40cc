// The untouched starter, left beside the real work.
/** Plays one two-player game. */
public class Main {
    public static void main(String[] args) {
        GameWheel wheel = new GameWheel();
        // TODO: play the game by calling wheel.spinWheel(), and print its report
        System.out.println("The game is not written yet.");
    }
}
