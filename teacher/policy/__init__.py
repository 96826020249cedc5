"""The policy, which maps the belief state to an action."""

from teacher.policy.policy import Policy, load_default_policy

__all__ = ["Policy", "load_default_policy"]
