import { expect, test } from "vitest";
import { makeProgram } from "../../src/cli/program.js";

function sections(command, parents = []) {
  const words = [...parents, command.name()];
  const help = command.configureHelp({ helpWidth: 110 }).helpInformation();
  const own = `${parents.length > 0 ? `## ${words.join(" ")}\n\n` : ""}\`\`\`text\n${help}\`\`\`\n`;
  return [own, ...command.commands.flatMap((each) => sections(each, words))];
}

test("the command reference is the help text", async () => {
  const heading = "# Commands\n\nThis page is the help text. `npm run docs:commands` writes it.\n";
  await expect([heading, ...sections(makeProgram())].join("\n")).toMatchFileSnapshot("../../docs/commands.md");
});
