# Sources of codelets/.
