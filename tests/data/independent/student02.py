# Assignment 3
# Strategy: get rid of the other thief and keep the diamonds showing.

import ladder


class MyBot(ladder.Bot):
    def act(self, view):
        if self.seat == 0:
            good = "B"
            bad = "W"
        else:
            good = "W"
            bad = "B"

        # putting cards down
        if view.phase == "build" or view.phase == "put-back":
            for m in view.legal:
                if m.verb == "place":
                    picture = view.faces[m.card]
                    if picture == bad and m.flip:
                        return m
                    if picture == good and not m.flip:
                        return m
            return view.legal[-1]

        row = view.row_faces

        # rule 1: the other thief is next to a diamond, so flip him
        for i in range(len(row) - 1):
            text = ""
            if row[i] == bad and row[i + 1] == "D":
                text = "flip " + str(i)
            elif row[i] == "D" and row[i + 1] == bad:
                text = "flip " + str(i + 1)
            if text in view.legal:
                return text

        # rule 2: my thief is stuck on the end
        if row[0] == good and row[1] != "D" and "carry left" in view.legal:
            return "carry left"

        # otherwise anything
        n = self.rng.randint(0, len(view.legal) - 1)
        return view.legal[n]
