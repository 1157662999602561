class Summary:
    def describe(self, name, count, total, share, initial, open, counts, totals, shares, initials, flags, names):
        signs = [count > 0, total > 0, share > 0, initial > "M", open, sum(counts) > 0, sum(totals) > 0]
        signs += [sum(shares) > 1, "a" in initials, any(flags), "x" in "".join(names)]
        return name.upper() + str(sum(signs))
