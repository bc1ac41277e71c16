"""The rules that have names."""

NAMES = {
    "Life": "B3/S23",
    "Conway": "B3/S23",
    "Conway's Life": "B3/S23",
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "DryLife": "B37/S23",
    "Just Friends": "B2-a/S12",
    "Life without Death": "B3/S012345678",
    "LongLife": "B345/S5",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Replicator": "B1357/S1357",
    "Serviettes": "B234/S",
    "tlife": "B3/S2-i34q",
}

# Rules of other families. A table of the same name beside a pattern file comes before these.
MORE_NAMES = {
    "Banners": "2367/3457/5",
    "Bloomerang": "234/34678/24",
    "Brian's Brain": "/2/3",
    "Caterpillars": "124567/378/4",
    "Cooties": "23/2/8",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Transers": "345/26/5",
    "Xtasy": "1456/2356/16",
    "Bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Globe": "R8,C0,M1,S164..224,B74..252,NM",
    "Majority": "R4,C0,M1,S41..81,B41..80,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..224,NM",
    "ModernArt": "R10,C255,M1,S2..3,B3..3,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
}

# What Golly runs and lifeboard does not, by the form of its names.
REFUSED = {
    "JvN-?29|Nobili-?32|Hutton-?32": "of von Neumann's family (JvN)",
    r"(.*Life|.*[/\d].*)Super": "a Super rule, with 26 states",
    ".+Investigator": "an Investigator rule",
    r"3D[\d,.]*/.*|BusyBoxes[MW]?|BBW?": "a rule in three dimensions",
}

# Other families that people ask for, which no rule table stands for.
UNSUPPORTED = {
    "Lenia|Smooth ?Life|Primordia": "a rule with continuous states",
    r"Critters|Tron|Margolus.*|BBM|Billiard.*|MS,D[\d;]+|M(\d+,){15}\d+": "a rule for 2x2 blocks",
    r"(g\d+)?r\d+b[\da-f]+s[\da-f]+z?": "in Catagolue's hexadecimal notation",
}

# What CAViewer runs and lifeboard does not.
OF_CAVIEWER = {
    r"R\d+,I\d.*": "an Integer HROT rule",
    r"R\d+,D\d.*": "a Deficient HROT rule",
    r"R\d+,(.*,)?[FGKL]\d.*": "an extended or regenerating Generations rule, or a BSFKL rule",
    r"[\w-]*[/_][\w/-]*[/_](N?V[23]|NC[23]|N[BK]|NF[CE])": "an isotropic rule of a wider radius",
}
