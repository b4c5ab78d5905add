export default { handlers: { Price: () => 1 } };
