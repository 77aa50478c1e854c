"""greedy, but on strings - never calls sample(). '?' = a face I can't see yet"""

from ladder import Bot

# from black's side; white is just the negative
PATTERNS = {"BDB": 2, "HWH": 1, "WDW": -2, "HBH": -1}


def preview(v, m):
    s = v.row_faces
    if m.verb == "place":
        c = "?" if m.flip else v.faces[m.card]
        return c + s if m.end == "left" else s + c
    if m.verb == "carry":
        return s[1:] + s[0] if m.end == "left" else s[-1] + s[:-1]
    p = m.position
    if m.verb == "swap":
        return s[:p] + s[p + 1] + s[p] + s[p + 2 :]
    if m.verb == "flip":
        return s[:p] + "?" + s[p + 1 :]
    return s


def rate(old, new, sign, live):
    t = 0.0
    for pat, pts in [*PATTERNS.items(), ("DDD", 3 * sign)]:
        pts *= sign
        for w in map("".join, zip(new, new[1:], new[2:], strict=False)):
            hits = sum(a == b for a, b in zip(w, pat, strict=True))
            if hits == 3 and live and pat not in old:
                t += pts
            elif hits == 2 and live and "?" in w:
                t += pts / 3
            elif hits == 2:
                # one away, and it's their go next
                t += -0.4 * abs(pts) if pts < 0 or pat == "DDD" else 0.05
    return t


class Stringy(Bot):
    def act(self, v):
        sign = (1, -1)[v.seat]
        live = v.phase != "put-back"
        r = [rate(v.row_faces, preview(v, m), sign, live) + self.rng.gauss(0, 0.05) for m in v.legal]
        return v.legal[r.index(max(r))]
