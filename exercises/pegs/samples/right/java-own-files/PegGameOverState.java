// One file for each class, a renamed state field, and a move method that the states share through Pegs.
class PegGameOverState implements PegState {
    private final Pegs pegs;

    PegGameOverState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (slot != -1) {
            pegs.resetBoard(slot);
            pegs.setState(new PegFirstClickState(pegs));
        }
    }
}
