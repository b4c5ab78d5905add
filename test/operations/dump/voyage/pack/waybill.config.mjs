export default { handlers: { Reserve: () => 1 } };
