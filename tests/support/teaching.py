"""Skills and an MCP server, as a user would give them to their tool."""

SKILLS = {"claude": ".claude/skills", "codex": ".agents/skills"}


def skill(tool, name, body="", head=""):
    """The file of a skill, by its path from a home or a repository."""
    text = f"---\nname: {name}\ndescription: About {name}\n{head}---\n{body or f'Body of {name}'}\n"
    return {f"{SKILLS[tool]}/{name}/SKILL.md": text}
