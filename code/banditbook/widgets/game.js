// Deals the payouts that games.py recorded, and keeps the reader's tally.

const money = (value) => minus((Math.round(100 * value) / 100 + 0).toFixed(2));
const signed = (value) => (value > 0 ? "+" : "") + money(value);
const plural = (n, word) => `${n} ${word}${n === 1 ? "" : "s"}`;
const total = (moves) => moves.reduce((sum, [, payout]) => sum + payout, 0);
const of = (moves, a) => moves.filter(([action]) => action === a);

// Whole hundredths, so that equal averages tie exactly.
function average(moves) {
  return moves.length && Math.round(100 * total(moves)) / moves.length / 100;
}

// Returns `deal` in other units and, half of the time, with its machines exchanged, so
// that no game repeats another. ε-greedy starts from estimates of 0 and treats the machines
// alike, so neither change alters the distribution of its choices, and its moves stay valid.
function transformDeal({ means, payouts, rival, mistakes }) {
  const factor = 0.75 + 0.5 * Math.random();
  const order = Math.random() < 0.5 ? [0, 1] : [1, 0];
  const scale = (value) => Math.round(100 * factor * value) / 100;
  return {
    means: order.map((a) => scale(means[a])),
    payouts: order.map((a) => payouts[a].map(scale)),
    rival: rival?.map(([a, payout, isGreedy]) => [order[a], scale(payout), isGreedy]),
    mistakes,
  };
}

class Game extends Recorded {
  start() {
    const { machines, deals } = this.data;
    this.names = Object.keys(machines);
    this.colours = Object.values(machines);
    this.pulls = deals[0].payouts[0].length;
    // Neighbours in a lecture room should not all get the same machines.
    this.number = Math.floor(Math.random() * deals.length);

    this.machines = this.names.map((name, a) => {
      const reel = html("span", {});
      const pull = button(`Pull ${name}`, () => this.pull(a), { class: "pull" });
      const foot = html("div", { class: "foot" });
      const node = html(
        "div",
        { class: "machine", style: tint(this.colours[a]) },
        html("div", { class: "name" }, `Machine ${name}`),
        html("div", { class: "reel" }, reel),
        pull,
        foot,
      );
      return { node, reel, pull, foot };
    });
    this.note = html("p", { class: "note", "aria-live": "polite" });
    this.board = html("div", { class: "board" });
    this.ending = html("div", { class: "ending" });
    this.again = button("New game", () => {
      this.deal();
      this.machines[0].pull.focus();
    });
    this.card.append(
      html(
        "div",
        { class: "table" },
        html("div", { class: "machines" }, this.machines.map(({ node }) => node)),
        this.board,
      ),
      this.note,
      this.ending,
      html("div", { class: "controls" }, this.again),
    );
    this.deal();
  }

  deal() {
    this.number = (this.number + 1) % this.data.deals.length;
    this.game = transformDeal(this.data.deals[this.number]);
    this.moves = [];
    for (const { reel } of this.machines) reel.textContent = "?";
    this.note.textContent =
      `Win as much as you can in ${this.pulls} pulls. Payouts are noisy and can be ` +
      "losses, but one machine is better on average.";
    this.render();
  }

  pull(a) {
    if (this.moves.length === this.pulls) return;
    const [mine, other] = [of(this.moves, a), of(this.moves, 1 - a)];
    const payout = this.game.payouts[a][mine.length];
    const greedy = average(mine) >= average(other);
    this.moves.push([a, payout, greedy]);

    const { reel } = this.machines[a];
    reel.textContent = signed(payout);
    if (!calm.matches) {
      const keys = { transform: ["translateY(-110%)", "none"], filter: ["blur(3px)", "none"] };
      reel.animate(keys, { duration: 240, easing: "cubic-bezier(.2, 1.3, .5, 1)" });
    }
    const rival = this.game.rival?.[this.moves.length - 1];
    this.note.textContent = rival
      ? `You pulled ${this.choice(a, greedy)} and got ${signed(payout)}. ` +
        `ε-greedy pulled ${this.choice(rival[0], rival[2])}.`
      : `Machine ${this.names[a]} paid ${signed(payout)}.`;
    this.render();
  }

  choice(a, greedy) {
    return `${this.names[a]} (${greedy ? "greedy" : "exploratory"})`;
  }

  render() {
    const { moves, game } = this;
    const over = moves.length === this.pulls;
    const rival = game.rival?.slice(0, moves.length);
    this.machines.forEach(({ pull, foot }, a) => {
      // Not `disabled`, which would take the keyboard's focus away.
      pull.setAttribute("aria-disabled", over);
      foot.replaceChildren("True average ", html("b", {}, over ? money(game.means[a]) : "hidden"));
    });
    const figure = (label, value) => html("div", {}, html("b", {}, String(value)), label);
    this.board.replaceChildren(
      html(
        "div",
        { class: "figures" },
        figure("pulls left", this.pulls - moves.length),
        figure("you have won", money(total(moves))),
        rival ? figure("ε-greedy has won", over ? money(total(rival)) : "?") : false,
      ),
      rival ? this.scoreboard(rival, over) : this.payouts(),
    );
    this.ending.replaceChildren(
      ...(rival ? [this.history("You", moves), this.history("ε-greedy", rival), this.key()] : []),
    );
    this.again.classList.toggle("primary", over);
    if (over) this.reveal();
  }

  payouts() {
    const chip = ([a, payout]) =>
      html("li", { style: tint(this.colours[a]) }, html("b", {}, this.names[a]), ` ${signed(payout)}`);
    return html(
      "ol",
      { class: "payouts", "aria-label": "Your payouts" },
      this.moves.map(chip),
      this.blanks(this.moves),
    );
  }

  blanks(moves) {
    const blank = () => html("li", { class: "blank", "aria-hidden": true });
    return Array.from({ length: this.pulls - moves.length }, blank);
  }

  scoreboard(rival, over) {
    const heads = this.names.flatMap((name) => [`N(${name})`, `Q(${name})`]);
    const row = (player, moves, open) => {
      const Q = [0, 1].map((a) => average(of(moves, a)));
      const cells = Q.flatMap((q, a) => [
        html("td", {}, String(of(moves, a).length)),
        html(
          "td",
          { class: open && q > Q[1 - a] ? "ahead" : "", style: tint(this.colours[a]) },
          open ? money(q) : "?",
        ),
      ]);
      return html("tr", {}, html("th", { scope: "row" }, player), cells);
    };
    return html(
      "table",
      { "aria-label": "Counts and averages" },
      html("tr", {}, html("td", {}), heads.map((head) => html("th", { scope: "col" }, head))),
      row("You", this.moves, true),
      // Its averages would give the reader free samples of the other machine.
      row("ε-greedy", rival, over),
    );
  }

  history(player, moves) {
    const chip = ([a, , greedy]) => {
      const title = this.choice(a, greedy);
      const kind = greedy ? "greedy" : "exploratory";
      const look = { class: kind, style: tint(this.colours[a]), title, "aria-label": title };
      return html("li", look, this.names[a]);
    };
    const explored = moves.filter(([, , greedy]) => !greedy).length;
    return html(
      "div",
      { class: "history" },
      html("div", {}, html("b", {}, player), ` ${moves.length - explored} greedy, ${explored} exploratory`),
      html("ol", { "aria-label": `Choices: ${player}` }, moves.map(chip), this.blanks(moves)),
    );
  }

  key() {
    const entry = (kind, text) => html("span", {}, html("i", { class: kind }), text);
    return html(
      "div",
      { class: "legend" },
      entry("greedy", "greedy: no machine had a higher Q"),
      entry("exploratory", "exploratory: the other one did"),
    );
  }

  reveal() {
    const { means, rival, mistakes } = this.game;
    const worse = +(means[1] < means[0]);
    const gap = means[1 - worse] - means[worse];
    const mine = of(this.moves, worse).length;
    let verdict =
      `${this.names[1 - worse]} was better, by ${money(gap)} a pull. You pulled ` +
      `${this.names[worse]} ${plural(mine, "time")}, so your regret is ` +
      `${mine} × ${money(gap)} = ${money(mine * gap)}.`;
    if (rival) {
      const its = of(rival, worse).length;
      const beaten = mistakes.filter((n) => n > mine).length;
      verdict +=
        ` ε-greedy's is ${money(its * gap)}. Your regret is lower than in ${beaten} of ` +
        `${mistakes.length} more runs of ε-greedy on these machines.`;
      this.spread(mine, its, mistakes, worse);
    } else this.truth(means);
    this.note.replaceChildren(html("b", { class: "verdict" }, verdict));
  }

  show(panel, marks, description) {
    const chart = new Chart([[panel]], description);
    this.ending.prepend(chart.node);
    chart.draw(marks);
  }

  truth(means) {
    const marks = this.names.flatMap((name, a) => {
      const colour = this.colours[a];
      const x = this.moves.map(([action], t) => (action === a ? t + 1 : null));
      const y = this.moves.map(([, payout]) => payout);
      const level = { x: [0, this.pulls + 1], y: [means[a], means[a]] };
      return [
        { kind: "dots", x, y, colour, label: `payouts of ${name}` },
        { kind: "dashed", ...level, colour, label: `true average of ${name}` },
      ];
    });
    const reach = Math.ceil(Math.max(2, ...this.moves.map(([, payout]) => Math.abs(payout))));
    const axes = [["Pull", this.tens(), 1], ["Payout", [-reach, 0, reach], 0.4]];
    this.show([...axes, 10, 2], marks, "Your payouts, scattered round the two true averages");
  }

  spread(mine, its, mistakes, worse) {
    const counts = Array(this.pulls + 1).fill(0);
    for (const n of mistakes) counts[n]++;
    const top = 10 * Math.ceil(Math.max(...counts) / 10);
    const x = counts.flatMap((_, n) => [n - 0.5, n - 0.5, n + 0.5, n + 0.5]);
    const y = counts.flatMap((runs) => [0, runs, runs, 0]);
    const at = (n) => ({ x: [n, n], y: [0, top] });
    const marks = [
      { kind: "area", x, y, colour: "blue", label: `${mistakes.length} more runs of ε-greedy` },
      { kind: "line", ...at(mine), colour: "red", label: "you" },
      { kind: "dashed", ...at(its), colour: "ink", label: "ε-greedy in this game" },
    ];
    const axes = [
      [`Pulls of the worse machine, ${this.names[worse]}`, this.tens(), 1],
      ["Runs", [0, top / 2, top], 0],
    ];
    this.show([...axes, 8, 2], marks, "How often ε-greedy pulls the worse machine, run by run");
  }

  tens() {
    return Array.from({ length: this.pulls / 10 + 1 }, (_, i) => 10 * i);
  }
}

define("bandit-game", Game);
