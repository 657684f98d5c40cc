// Written on the lab's original starter, whose helpers come only as class files.
import java.awt.Graphics;
import java.util.ArrayList;

public class Pegs {
    private ArrayList<Peg> pegs;
    private Jumps jumps = new Jumps(this);
    private PegState first = new PegFirstClickState(this);
    private PegState second = new PegSecondClickState(this);
    private PegState over = new PegGameOverState(this);
    private PegState mode;
    private int turn;
    int chosen;

    public Pegs(int open) {
        startGame(open);
    }

    public void startGame(int open) {
        pegs = new ArrayList<>();
        for (int hole = 1; hole <= 15; hole++) pegs.add(new Peg(hole));
        getPeg(open).setLocation(-1);
        turn = 0;
        mode = first;
        setImages();
    }

    public void mouseClicked(int x, int y) {
        mode.mouseClicked(x, y);
    }

    void waitForSecond() {
        mode = second;
    }

    public void incrementTurn() {
        turn++;
        mode = gameOver() ? over : first;
        if (gameOver()) javax.swing.JOptionPane.showMessageDialog(null, "Game over");
        setImages();
    }

    public ArrayList<Jump> getPossibleJumps(int select) {
        return jumps.getJumps(select);
    }

    public Jump getJump(int start, int end) {
        return jumps.getJumps(start, end);
    }

    public boolean gameOver() {
        return jumps.getValidJumps().isEmpty();
    }

    public int findSelectedPeg(int x, int y) {
        for (Peg peg : pegs) if (peg.isPegClicked(x, y)) return peg.getLocation();
        return -1;
    }

    public int findSelectedSlot(int x, int y) {
        for (int i = 0; i < pegs.size(); i++) if (pegs.get(i).isSlotClicked(x, y)) return i + 1;
        return -1;
    }

    public Peg getPeg(int hole) {
        for (Peg peg : pegs) if (peg.getLocation() == hole) return peg;
        return null;
    }

    public void setImages() {
        for (Peg peg : pegs) peg.setImage(getPossibleJumps(peg.getLocation()).isEmpty() ? 0 : 1);
        if (turn > 0) getPeg(PegGameAI.getPegGameAI().getBestMove(pegs)).setImage(2);
    }

    public void draw(Graphics g) {
        for (Peg peg : pegs) peg.draw(g);
    }
}
