export default { handlers: { Handle: ({ amount }) => amount } };
