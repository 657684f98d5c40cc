public class PegGameOverState implements PegState {
    private Pegs pegs;

    public PegGameOverState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (slot != -1) pegs.startGame(slot);
    }
}
