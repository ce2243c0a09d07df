"""Pages and replies shaped like the site's. Only the phrases that clients match are its own."""

from html import escape

LOCKED = "Please don't repeatedly request this endpoint before it unlocks! Be patient.\n"
LOG_IN = "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n"
NO_PERMISSION = "You don't have permission to view that private leaderboard.\n"

# The example comes first, where aocd-example-parser expects it on a past day with no entry.
PART_ONE = """<p>The reindeer are <em>weighing</em> parcels &amp; want a
<span title="A hover joke.">total</span>.</p>
<p>They hand you a list of weights (your puzzle input). For example:</p>
<pre><code>2
3
4
</code></pre>
<p>A label looks like this:</p>
<pre><code>[<em>weight</em>]
</code></pre>
<p>Together these weigh <code>2 + 3 + 4 = <em>9</em></code>.</p>
<p><em>What do all of your parcels weigh?</em></p>"""
PART_TWO = """<p>The scale multiplies, it turns out.</p>
<p>For the same example it now shows <code><em>24</em></code>.</p>
<p><em>What does the scale show for your parcels?</em></p>"""


def document(title, main, user):
    header = (
        f'<a href="/auth/logout">[Log Out]</a><div class="user">{escape(user.name)} '
        f'<span class="star-count">{sum(user.stars.values())}*</span></div>'
        if user
        else '<a href="/2023/auth/login">[Log In]</a>'
    )
    return (
        f"<!DOCTYPE html>\n<html><head><title>{title}</title></head><!-- A long comment. -->"
        f'<body><header>{header}</header><div id="sidebar"></div>\n'
        f"<main>\n{main}\n</main></body></html>"
    )


def settings(user):
    return document(
        "Settings",
        f"<code>ownerproof-{user.number}-1700000000-5ec2e7</code>"
        f"<span>(anonymous user #{user.number})</span>"
        f"<span>Link to https://github.com/{user.name}</span>",
        user,
    )


def puzzle(year, day, story, user, last=False, missing_stars=0):
    def form(level, field='<input type="text" name="answer"/>'):
        hidden = f'<input type="hidden" name="level" value="{level}"/>'
        return f'<form method="post" action="{day}/answer">{hidden}{field}</form>'

    def answer(part):
        return f"<p>Your puzzle answer was <code>{escape(story.answers[part - 1])}</code>.</p>"

    stars = user.stars.get((year, day), 0) if user else 0
    heading = f"<h2>--- Day {day}: {escape(story.title)} ---</h2>"
    first = f'<article class="day-desc">{heading}{story.part_one}</article>'
    second = (
        f'<article class="day-desc"><h2 id="part2">--- Part Two ---</h2>{story.part_two}</article>'
    )
    half = '<p class="day-success">The first half of this puzzle is complete! One star: *</p>'
    both = '<p class="day-success">Both parts of this puzzle are complete! Two stars: **</p>'
    claim = form(2, '<input type="hidden" name="answer" value="0"/><input type="submit"/>')
    if not user:
        main = [first, "<p>To play, please identify yourself.</p>"]
    elif stars == 0:
        main = [first, f'<p><a href="{day}/input">Your input</a></p>', form(1)]
    elif stars == 2:
        main = [first, answer(1), second, *([both, claim] if last else [answer(2), both])]
    elif last and missing_stars:
        lacking = f"<p>You don't have enough stars to finish.  You need {missing_stars} more.</p>"
        main = [first, answer(1), half, second, lacking]
    else:
        main = [first, answer(1), half, second, claim if last else form(2)]
    return document(f"Day {day} - Advent of Code {year}", "\n".join(main), user)


def calendar(year, open_days, locked_days, user):
    rows = [
        f'<span aria-hidden="true" class="calendar-day{day}">{day}</span>' for day in locked_days
    ]
    for day in reversed(open_days):
        stars = user.stars.get((year, day), 0) if user else 0
        label = ["", ", one star", ", two stars"][stars]
        mark = ["", " calendar-complete", " calendar-verycomplete"][stars]
        rows.append(
            f'<a aria-label="Day {day}{label}" href="/{year}/day/{day}" '
            f'class="calendar-day{day}{mark}">'
            f'<span class="calendar-day">{day}</span><span class="calendar-mark-complete">*</span>'
            '<span class="calendar-mark-verycomplete">*</span></a>'
        )
    return document(f"Advent of Code {year}", f'<pre class="calendar">{"".join(rows)}</pre>', user)


def personal_times(year, user):
    rows = []
    for (each, day), stars in sorted(user.stars.items(), reverse=True):
        times = user.times.get((year, day), [">24h"] * stars + ["-"] * (2 - stars))
        if year < 2025:
            times = [f"{time}  {'- -' if time == '-' else '31337  0'}" for time in times]
        rows += [f"{day:3}   {times[0]:>8}   {times[1]:>8}"] * (each == year and stars > 0)
    if not rows:
        return document("Times", "You haven't collected any stars... yet.", user)
    first, both = (f'<span class="leaderboard-daydesc-{name}">' for name in ("first", "both"))
    header = f"Day   {first}-Part 1-</span>   {both}-Part 2-</span>"
    if year < 2025:
        names = "    Time   Rank  Score</span>"
        header = f"      {first}------Part 1------</span>   {both}------Part 2------</span>"
        header += f"\nDay   {first}{names}   {both}{names}"
    table = "\n".join([header, *rows, ""])
    return document("Times", f"<article><p>Your times.</p><pre>{table}</pre></article>", user)


def reply(text, user):
    return document("Day 1 - Advent of Code 2023", f"<article><p>{text}</p></article>", user)


def right(part):
    star = 'That\'s the right answer!  Take <span class="day-success">one gold star</span>.'
    return star + (
        " <a>[Continue to Part Two]</a>" if part == 1 else "</p><p>You have completed Day 1!"
    )


def wrong(guess, hint, count, minutes):
    penalty = (
        "Please wait one minute before trying again."
        if minutes == 1
        else f"Because you have guessed incorrectly {count} times on this puzzle, "
        f"please wait {minutes} minutes before trying again."
    )
    return (
        f"That&#39;s not the right answer{f'; your answer is too {hint}' if hint else ''}.  "
        f'Take a breath.  {penalty} (You guessed <span style="white-space:nowrap;">'
        f"<code>{escape(guess)}</code>.)</span> <a>[Return to Day 1]</a>"
    )


def too_soon(seconds):
    left = f"{seconds // 60}m {seconds % 60}s" if seconds >= 60 else f"{seconds}s"
    return f"You gave an answer too recently; be patient.  You have {left} left to wait."


WRONG_LEVEL = "You don't seem to be solving the right level.  Did you already complete it?"
EMPTY = "You need to actually provide an answer before you go on."
FINISHED = "The lights come on.</p><p>Well done!  You've finished every puzzle of the year."
