"""Converts Rasa CALM flows to intents. A flow's `collect` steps are its slots."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ...remote_code.domain_schema import DomainSchema, IntentSpec, SlotSpec
from ..read_context import format_value
from .slot_specs import parse_boolean
from .yaml_text import Node

MAX_STEP_COUNT = 1000
MAX_CALL_DEPTH = 20
# Only slots with at most this many choices are tried as the condition of a `required_if`.
_MAX_CONDITION_CHOICES = 50
_END = -1
_CONDITION = re.compile(
    r"""(?P<negated>not +)?slots\.(?P<slot>[\w-]+)"""
    r"""(?: *(?P<operator>==?|!=|is not |is ) *(?P<value>"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse))?"""
)

# A slot's name and the value that it is assumed to have.
type _Assumption = tuple[str, str] | None


@dataclass
class _Step:
    """A step and its branches. A branch is a condition, or None for `else`, and the index of the next step."""

    node: Node
    branches: list[tuple[str | None, int]] = field(default_factory=list)


class FlowGraph:
    """The steps of all flows of a project, as one control-flow graph for each flow."""

    def __init__(self, flows: dict[str, Node]) -> None:
        # Flows named `pattern_*` are Rasa's own repair dialogues.
        self.flows = {name: flow for name, flow in flows.items() if not name.startswith("pattern_")}
        self.steps = {name: _link_steps(flow["steps"]) for name, flow in self.flows.items()}
        self._unavoidable: dict[tuple[str, _Assumption], frozenset[str]] = {}

    def list_collected_slots(self) -> set[str]:
        return {step.node["collect"].as_text() for steps in self.steps.values() for step in steps} - {""}

    def map_trigger_intents(self) -> dict[str, str]:
        """Maps each NLU intent that triggers exactly one flow to that flow."""
        flows_by_intent: dict[str, list[str]] = {}
        for name in self._list_startable_flows():
            for trigger in self.flows[name]["nlu_trigger"].as_list():
                flows_by_intent.setdefault(trigger["intent"].unwrap("name").as_text(), []).append(name)
        return {intent: flows[0] for intent, flows in flows_by_intent.items() if len(flows) == 1}

    def declare_intents(
        self, schema: DomainSchema, slot_names: Mapping[str, str], responses: Mapping[str, list[str]]
    ) -> None:
        """Adds an intent for each flow that a user can start. `slot_names` maps Rasa's slot names to ours."""
        described: set[str] = set()
        for flow in self._list_startable_flows():
            intent = schema.intents[flow] = IntentSpec(self.flows[flow]["description"].as_optional_text())
            nodes = list(self._iterate_steps(flow, set()))
            collects = {name: node for node in nodes if (name := node["collect"].as_text()) in slot_names}
            choices = {name: schema.slots[slot_names[name]].choices for name in collects}
            conditions = self._find_conditions(flow, nodes, choices)
            for name, node in collects.items():
                slot, condition = slot_names[name], conditions.get(name)
                spec = _apply_collect_step(schema.slots[slot], node, responses)
                if slot not in described and (spec.description or spec.ask):
                    schema.slots[slot] = replace(schema.slots[slot], description=spec.description, ask=list(spec.ask))
                    described.add(slot)
                spec.required_if = {slot_names[other]: values for other, values in (condition or {}).items()}
                if spec != schema.slots[slot]:
                    intent.slots[slot] = spec
                if slot not in (*intent.required, *intent.optional):
                    is_required = condition is not None and spec.default is None
                    (intent.required if is_required else intent.optional).append(slot)

    def _list_startable_flows(self) -> list[str]:
        """Returns the flows without the guard `if: False`, which leaves a flow to `call` and `link` steps."""
        return [name for name, flow in self.flows.items() if flow["if"].as_text().lower() != "false"]

    def _iterate_steps(self, flow: str, visited: set[str], depth: int = 0) -> Iterator[Node]:
        """Yields the steps of `flow` and of the flows that it calls."""
        visited.add(flow)
        for step in self.steps[flow]:
            yield step.node
            if (callee := step.node["call"].as_text()) in self.steps and callee not in visited:
                if depth == MAX_CALL_DEPTH:
                    raise step.node.make_error(f"flows call each other more than {MAX_CALL_DEPTH} deep; flatten them")
                yield from self._iterate_steps(callee, visited, depth + 1)

    def _find_conditions(
        self, flow: str, nodes: list[Node], choices: dict[str, dict[str, list[str]]]
    ) -> dict[str, dict[str, list[str]]]:
        """Maps each slot that every path collects to {}, and each that one slot's value implies to that condition."""
        conditions: dict[str, dict[str, list[str]]] = {name: {} for name in self._find_unavoidable_slots(flow, None)}
        tests = (branch["if"].as_text() for node in nodes for branch in node["next"].as_list() if "if" in branch)
        for tested in dict.fromkeys(match["slot"] for test in tests if (match := _CONDITION.fullmatch(test))):
            for value in (
                choices[tested] if len(choices.get(tested, ())) in range(1, _MAX_CONDITION_CHOICES + 1) else ()
            ):
                for name in self._find_unavoidable_slots(flow, (tested, value)) - {tested}:
                    conditions.setdefault(name, {tested: []}).get(tested, []).append(value)
        return conditions

    def _find_unavoidable_slots(self, flow: str, assumption: _Assumption) -> frozenset[str]:
        """Returns the slots that are collected on every path through `flow` that `assumption` leaves possible."""
        if (flow, assumption) in self._unavoidable or not self.steps.get(flow):
            return self._unavoidable.get((flow, assumption), frozenset())
        self._unavoidable[flow, assumption] = frozenset()  # the result for a recursive call
        collected_before: dict[int, frozenset[str]] = {0: frozenset()}
        queue = deque([0])
        while queue:
            step = self.steps[flow][index := queue.popleft()]
            collected = collected_before[index] | ({step.node["collect"].as_text()} - {""})
            collected |= self._find_unavoidable_slots(step.node["call"].as_text(), assumption)
            for target in _list_targets(step, assumption):
                narrowed = collected & collected_before.get(target, collected)
                if narrowed != collected_before.get(target):
                    collected_before[target] = narrowed
                    queue += [target] * (target != _END)
        self._unavoidable[flow, assumption] = collected_before.get(_END, frozenset())
        return self._unavoidable[flow, assumption]


def _apply_collect_step(spec: SlotSpec, step: Node, responses: Mapping[str, list[str]]) -> SlotSpec:
    return replace(
        spec,
        description=step["description"].as_optional_text() or spec.description,
        ask=list(responses.get(step["utter"].as_text()) or spec.ask),
        default=None if parse_boolean(step["ask_before_filling"]) else spec.default,
    )


def _link_steps(root: Node) -> list[_Step]:
    """Flattens the nested step lists of a flow, and resolves each `next` to step indices."""
    steps: list[_Step] = []
    jumps: list[tuple[_Step, int, Node]] = []

    def add_sequence(sequence: Node) -> int:
        first_index, previous = len(steps) if sequence.as_list() else _END, None
        for node in sequence.as_list():
            if len(steps) == MAX_STEP_COUNT:
                raise node.make_error(f"the flow has more than the limit of {MAX_STEP_COUNT:,} steps; split it")
            if previous:
                previous.branches = [(None, len(steps))]
            steps.append(step := _Step(node, [] if node["next"] else [(None, _END)]))
            previous = None if node["next"] or "link" in node else step
            for condition, target in _list_branches(node["next"]):
                if isinstance(target.value, str):
                    jumps.append((step, len(step.branches), target))
                step.branches.append((condition, _END if isinstance(target.value, str) else add_sequence(target)))
        return first_index

    add_sequence(root)
    index_by_id = {step.node["id"].as_text(): index for index, step in enumerate(steps)} | {"END": _END, "": _END}
    for step, branch_index, target in jumps:
        if target.as_text() not in index_by_id:
            raise target.make_error(
                f'no step of the flow has the "id" {format_value(target.as_text())}; correct "next"'
            )
        step.branches[branch_index] = (step.branches[branch_index][0], index_by_id[target.as_text()])
    return steps


def _list_branches(next_node: Node) -> list[tuple[str | None, Node]]:
    if not any("if" in item or "else" in item for item in next_node.as_list()):
        return [(None, next_node)] if next_node else []
    return [
        (item["if"].as_text(), item["then"]) if "if" in item else (None, item["else"]) for item in next_node.as_list()
    ]


def _list_targets(step: _Step, assumption: _Assumption) -> Iterator[int]:
    for condition, target in step.branches:
        outcome = True if condition is None else _evaluate_condition(condition, assumption)
        if outcome is not False:
            yield target
        if outcome:
            return


def _evaluate_condition(condition: str, assumption: _Assumption) -> bool | None:
    """Evaluates a test of the assumed slot. Returns None for any other condition."""
    match = _CONDITION.fullmatch(condition)
    if not (match and assumption and match["slot"] == assumption[0]):
        return None
    if match["operator"]:
        is_equal = match["value"].strip("\"'").casefold() == assumption[1].casefold()
        outcome = is_equal != (match["operator"] in ("!=", "is not "))
    else:
        outcome = assumption[1] != "false"
    return outcome != bool(match["negated"])
