package cli

// commands is the table from which dispatch, help, completion and the test of
// the manual all derive, in the order of the help.
func commands() []command {
	return []command{
		checkCommand(),
		startCommand(),
		createCommand(),
		openCommand(),
		browserCommand(),
		closeCommand(),
		demoCommand(),
		sitesListCommand(),
		sitesAllowCommand(),
		sitesDenyCommand(),
		sitesRemoveCommand(),
		sitesPolicyCommand(),
		sitesManagedPolicyCommand(),
		journalCommand(),
		credentialAddCommand(),
		credentialListCommand(),
		credentialRemoveCommand(),
		credentialImportCommand(),
		importDiwallCommand(),
		clientAddCommand(),
		clientRemoveCommand(),
		clientPrintCommand(),
		clientListCommand(),
		sessionAddCommand(),
		sessionListCommand(),
		sessionRenewCommand(),
		sessionRemoveCommand(),
		completionCommand(),
		completeCommand(),
		confirmTestCommand(),
		relayCommand(),
	}
}
