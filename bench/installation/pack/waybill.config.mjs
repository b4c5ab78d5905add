export default { handlers: { Price: ({ amount }) => amount * 2 } };
