// Contractors may read tickets but not close them. `resource` stands for this gateway.
forbid (
  principal is AgentCore::OAuthUser,
  action == AgentCore::Action::"tickets___closeTicket",
  resource
)
when { principal.hasTag("employment") && principal.getTag("employment") == "contractor" };
