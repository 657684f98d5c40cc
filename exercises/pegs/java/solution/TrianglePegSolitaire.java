import java.util.Scanner;

/** Plays on your code: type a hole's number to click it. This class is supplied, and is not marked. */
public class TrianglePegSolitaire {
    public static void main(String[] args) {
        Pegs pegs = new Pegs();
        Scanner input = new Scanner(System.in);
        show(pegs);
        while (input.hasNextInt()) {
            int hole = input.nextInt();
            if (hole >= 1 && hole <= 15) {
                pegs.mouseClicked(Board.X[hole], Board.Y[hole]);
            }
            show(pegs);
        }
    }

    private static void show(Pegs pegs) {
        int hole = 1;
        for (int row = 1; row <= 5; row++) {
            System.out.print("  ".repeat(5 - row));
            for (int column = 0; column < row; column++, hole++) {
                System.out.printf("%4s", pegs.hasPeg(hole) ? hole : ".");
            }
            System.out.println();
        }
        System.out.println("Click a hole from 1 to 15, or type q to stop:");
    }
}
